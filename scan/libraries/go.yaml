# Go's standard library and common helpers that build text or end the program.
wrappers:
  - {function: [fmt.Sprintf, fmt.Errorf, github.com/pkg/errors.Errorf], arguments: [format], returns: message}
  - {function: [errors.New, github.com/pkg/errors.New], arguments: [message], returns: message}
  - {function: fmt.Sprint, arguments: ["..."], returns: concatenation}
  - {function: strings.TrimSpace, arguments: [value], returns: value}
  - {function: strings.ToLower, arguments: [value], returns: value, case: lower}
  - {function: strings.ToUpper, arguments: [value], returns: value, case: upper}
  - {function: strings.Title, arguments: [value], returns: value, case: title-keeping}
  - {function: strings.Contains, arguments: [value, pattern], returns: contains}
  - {function: strings.HasPrefix, arguments: [value, pattern], returns: starts-with}
  - {function: strings.HasSuffix, arguments: [value, pattern], returns: ends-with}
  - {function: [k8s.io/utils/ptr.To, k8s.io/utils/pointer.String, github.com/samber/lo.ToPtr], arguments: [value], returns: value}
  - {function: os.Exit, arguments: [_], returns: never}
  - {function: [log.Fatal, log.Fatalf, log.Fatalln, log.Panic, log.Panicf, log.Panicln], arguments: ["..."], returns: never}
  - function: [log.Logger.Fatal, log.Logger.Fatalf, log.Logger.Fatalln, log.Logger.Panic, log.Logger.Panicf, log.Logger.Panicln]
    arguments: ["..."]
    returns: never
  - function:
      - k8s.io/klog.Fatal
      - k8s.io/klog.Fatalf
      - k8s.io/klog.Fatalln
      - k8s.io/klog.FatalDepth
      - k8s.io/klog.FatalfDepth
      - k8s.io/klog.FatallnDepth
      - k8s.io/klog.Exit
      - k8s.io/klog.Exitf
      - k8s.io/klog.Exitln
      - k8s.io/klog.ExitDepth
      - k8s.io/klog.ExitfDepth
      - k8s.io/klog.ExitlnDepth
      - k8s.io/klog.FlushAndExit
    arguments: ["..."]
    returns: never
  - function:
      - github.com/sirupsen/logrus.Fatal
      - github.com/sirupsen/logrus.Fatalf
      - github.com/sirupsen/logrus.Fatalln
      - github.com/sirupsen/logrus.FatalFn
      - github.com/sirupsen/logrus.Logger.Fatal
      - github.com/sirupsen/logrus.Logger.Fatalf
      - github.com/sirupsen/logrus.Logger.Fatalln
      - github.com/sirupsen/logrus.Logger.FatalFn
      - github.com/sirupsen/logrus.Entry.Fatal
      - github.com/sirupsen/logrus.Entry.Fatalf
      - github.com/sirupsen/logrus.Entry.Fatalln
    arguments: ["..."]
    returns: never
  - {function: github.com/samber/lo.Ternary, arguments: [_, _, _], returns: choice}

  - function: golang.org/x/text/cases.Title
    arguments: [_, "..."]
    with: golang.org/x/text/cases.NoLower
    returns: caser
    case: title-keeping
    result: golang.org/x/text/cases.Caser
  - {function: golang.org/x/text/cases.Title, arguments: [_], returns: caser, case: title, result: golang.org/x/text/cases.Caser}
  - {function: golang.org/x/text/cases.Lower, arguments: [_], returns: caser, case: lower, result: golang.org/x/text/cases.Caser}
  - {function: golang.org/x/text/cases.Upper, arguments: [_], returns: caser, case: upper, result: golang.org/x/text/cases.Caser}
  - {function: golang.org/x/text/cases.Caser.String, arguments: [value], returns: cased}

  # A type stands for its name, which is how kinds are often spelled.
  - {function: [reflect.TypeOf, reflect.TypeFor], arguments: [value], returns: type-name, result: reflect.Type}
  - {function: reflect.Type.Elem, arguments: [], returns: value, result: reflect.Type}
  - {function: reflect.Type.Name, arguments: [], returns: value}
