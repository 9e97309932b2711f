use widget_events::Event;

fn main() {
    let _ = Event::WidgetRedy { name: "web" };
}
