version: "2"
run:
  tests: true
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - (io.Closer).Close
        - (io.ReadCloser).Close
        - (io/fs.File).Close
  exclusions:
    rules:
      - path: pages/fixture_test\.go # a link to the fixtures of package report, of which it uses some
        linters: [unused, unparam]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
