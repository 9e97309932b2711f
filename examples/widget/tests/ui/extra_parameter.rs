use widget_events::Event;

fn main() {
    let _ = Event::WidgetReady { name: "web", replicas: 3 };
}
