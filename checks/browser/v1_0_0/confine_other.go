//go:build !linux

package browser

import "os/exec"

// confine leaves it to the browser's flags.
func confine(bool) func(*exec.Cmd) { return func(*exec.Cmd) {} }
