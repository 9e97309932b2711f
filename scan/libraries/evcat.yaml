# evcat-runtime. The event is one of generated code, whose own methods give its reason and type.
wrappers:
  - function: [evcat_runtime::Recorder::emit, evcat_runtime::Recorder::emit_if_changed]
    arguments: [object, "..."]
    reason_from: Event::reason
    type: Normal
