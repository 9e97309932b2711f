# crossplane-runtime's recorder, which takes an event built beforehand.
wrappers:
  - function:
      - github.com/crossplane/crossplane-runtime/pkg/event.Recorder.Event
      - github.com/crossplane/crossplane-runtime/pkg/event.APIRecorder.Event
    arguments: [object, event]
    event: github.com/crossplane/crossplane-runtime/pkg/event.Event
  - function:
      - github.com/crossplane/crossplane-runtime/pkg/event.Recorder.WithAnnotations
      - github.com/crossplane/crossplane-runtime/pkg/event.APIRecorder.WithAnnotations
    arguments: ["..."]
    returns: recorder
    result: github.com/crossplane/crossplane-runtime/pkg/event.Recorder
  - function: github.com/crossplane/crossplane-runtime/pkg/event.NewAPIRecorder
    arguments: [recorder, "..."]
    returns: recorder
    result: github.com/crossplane/crossplane-runtime/pkg/event.APIRecorder
  - function: github.com/crossplane/crossplane-runtime/pkg/event.Normal
    arguments: [reason, message, "..."]
    returns: event
    event: github.com/crossplane/crossplane-runtime/pkg/event.Event
    type: Normal
  - function: github.com/crossplane/crossplane-runtime/pkg/event.Warning
    arguments: [reason, message, "..."]
    returns: event
    event: github.com/crossplane/crossplane-runtime/pkg/event.Event
    type: Warning
  - {struct: github.com/crossplane/crossplane-runtime/pkg/event.Event, fields: {reason: Reason, type: Type, message: Message}}
  - function: [github.com/crossplane/crossplane-runtime/pkg/event.Reason, github.com/crossplane/crossplane-runtime/pkg/event.Type]
    arguments: [value]
    returns: value
  - {package: github.com/crossplane/crossplane-runtime/pkg/event, constants: {TypeNormal: Normal, TypeWarning: Warning}}
  - {function: github.com/crossplane/crossplane-runtime/pkg/errors.New, arguments: [message], returns: message}
  - {function: github.com/crossplane/crossplane-runtime/pkg/errors.Errorf, arguments: [format], returns: message}
