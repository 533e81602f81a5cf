package main

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"syscall"
	"time"
)

// compareProcesses times the command and afdocs, from start to exit, on one site.
func compareProcesses(opts options, commands []string) error {
	if len(commands) != 2 {
		return errors.New("usage: bench process AGENTREADY AFDOCS")
	}
	return withServer(0, plainSite, func(port string) error {
		site := "http://127.0.0.1:" + port
		lines := [2][]string{
			{commands[0], "scan", "--format", "json", site},
			{commands[1], "check", site, "--format", "json", "--request-delay", "0"},
		}
		var times, peaks [2][]float64
		for range opts.runs {
			for i, line := range lines {
				cmd, start := exec.Command(line[0], line[1:]...), time.Now()
				// Either exits 1 for a site that it fails, which is still a whole run.
				if out, err := cmd.Output(); len(out) == 0 {
					return fmt.Errorf("%s wrote no report: %w", line[0], err)
				}
				times[i] = append(times[i], time.Since(start).Seconds()*1000)
				peaks[i] = append(peaks[i], float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024)
			}
		}
		median := func(all []float64) float64 { return slices.Sorted(slices.Values(all))[len(all)/2] }
		for i, name := range []string{"agentready", "afdocs"} {
			fmt.Printf("%-12s %9.1f ms %6.0f MiB\n", name, median(times[i]), median(peaks[i]))
		}
		fmt.Printf("%.1fx as fast, in %.0f%% of the memory\n", median(times[1])/median(times[0]), 100*median(peaks[0])/median(peaks[1]))
		return nil
	})
}
