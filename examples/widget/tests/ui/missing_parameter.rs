use widget_events::Event;

fn main() {
    let _ = Event::RolloutFailed { attempts: 3 };
}
