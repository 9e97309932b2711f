//! What catalogs mean.

use serde_json::{Value, json};

use crate::sandbox::{CATALOG, SMALLEST, Sandbox, json as parse, yaml};

fn variant<'a>(model: &'a Value, reason: &str, index: usize) -> &'a Value {
    let events = model["events"].as_array().unwrap();
    &events.iter().find(|event| event["reason"] == reason).unwrap()["variants"][index]
}

#[test]
fn glance_has_its_23_events_to_the_character() {
    let model = parse(&Sandbox::with_glance().run("evcat render json catalog/glance.yaml").stdout);
    let row = |event: &Value| {
        let first = &event["variants"][0];
        [&event["reason"], &first["type"], &first["example"]]
            .map(|v| v.as_str().unwrap())
            .join("\t")
    };
    let rows: Vec<_> = model["events"].as_array().unwrap().iter().map(row).collect();
    assert_eq!(
        rows,
        include_str!("../fixtures/glance-events.tsv").lines().skip(1).collect::<Vec<_>>()
    );
    assert_eq!(model["never"][0]["reason"], "SchemaDriftDetected");
}

#[test]
fn keys_pass_down_from_weakest_to_strongest() {
    let model = Sandbox::with_fixture("everything").model();
    assert_eq!(variant(&model, "Finalized", 0)["action"], "FromCatalog");
    assert_eq!(variant(&model, "SyncFailed", 0)["action"], "FromEntry");
    assert_eq!(variant(&model, "Synced", 0)["action"], "FromEvent");
    assert_eq!(variant(&model, "Synced", 0)["when"], "from the shared group");
    assert_eq!(variant(&model, "SyncFailed", 0)["when"], "from the override");
    assert_eq!(variant(&model, "VersionInvalid", 0)["kinds"], json!(["Widget"]));
    assert_eq!(variant(&model, "VersionInvalid", 1)["kinds"], json!(["WidgetStore", "Widget"]));
    assert_eq!(variant(&model, "VersionInvalid", 1)["type"], "Normal");
    assert_eq!(variant(&model, "VersionInvalid", 1)["example"], "Bad installed version 2025.10");
    assert_eq!(
        variant(&model, "SyncFailed", 0)["params"][0],
        json!({"name": "job", "type": "string", "example": "widget-sync", "description": "From the shared group"})
    );
    assert_eq!(variant(&model, "Updated Route", 0)["message"], Value::Null);
}

#[test]
fn except_is_listed_and_only_is_silent() {
    let model = Sandbox::with_fixture("everything").model();
    let reasons = |key: &str| -> Value {
        model[key].as_array().unwrap().iter().map(|e| e["reason"].clone()).collect()
    };
    assert_eq!(
        reasons("events"),
        json!([
            "RolloutFailed",
            "VersionInvalid",
            "Updated Route",
            "Synced",
            "SyncFailed",
            "WaitingForLock",
            "Finalized"
        ])
    );
    assert_eq!(reasons("never"), json!(["RolloutInProgress", "SchemaDrifted"]));
}

#[test]
fn the_diagram_nests_steps_and_loses_no_event() {
    let sandbox = Sandbox::with_fixture("everything");
    sandbox.edit(CATALOG, "gate: from the catalog\n", "");
    let tree = sandbox.render("flow-text");
    assert_eq!(
        tree.split_once("\n\n").unwrap().1,
        "\
WidgetReconciler.Reconcile
├── Deletion ended → Normal Finalized
├── reconcileDatabase
│   ├── from the shared group
│   │   ├── → Normal Synced
│   │   └── → Normal WaitingForLock
│   ├── from the override → Warning SyncFailed
│   └── migrate
│       └── The stored version is odd → Normal VersionInvalid
└── reconcileRollout (when not paused)
    ├── deadline passed → Warning RolloutFailed
    │     gate: once per generation
    ├── A version cannot be parsed → Warning VersionInvalid
    ├── The stored version is odd → Normal VersionInvalid
    ├── The route changed → Normal Updated Route
    └── waiting for replicas → no event

Janitor.Run
"
    );
}

#[test]
fn the_schemas_accept_what_evcat_accepts_and_no_unknown_key() {
    let sandbox = Sandbox::with_fixture("everything");
    for (kind, file) in [
        ("catalog", CATALOG),
        ("shared-group", "catalog/shared/database.yaml"),
        ("project", "evcat.yaml"),
    ] {
        let schema = parse(&sandbox.run(&format!("evcat schema {kind}")).exits(0).stdout);
        let mut document = yaml(&sandbox.read(file));
        jsonschema::validate(&schema, &document).unwrap();
        document["surprise"] = 1.into();
        assert!(!jsonschema::is_valid(&schema, &document), "{kind}");
        assert_documented(&schema);
    }
    let schema = parse(&sandbox.run("evcat schema").stdout);
    assert!(jsonschema::is_valid(&schema, &yaml(SMALLEST)));
    for (from, to) in [("trigger:", "triger:"), ("Normal", "Error"), ("kind: Widget\n", "")] {
        assert!(!jsonschema::is_valid(&schema, &yaml(&SMALLEST.replace(from, to))), "{from}");
    }
}

fn assert_documented(schema: &Value) {
    let definitions = schema["definitions"].as_object().unwrap().values();
    for record in definitions.chain([schema]) {
        for (key, property) in record["properties"].as_object().unwrap() {
            assert!(property["description"].is_string(), "`{key}` has no description");
        }
    }
}
