package main

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch"
)

func compareFolder(opts options) error {
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is scratch
	for path, body := range bakery(cmp.Or(opts.sites, 10_000)) {
		if path == "/" {
			path = "/index.html"
		}
		name := filepath.Join(dir, path)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, body, 0o600)); err != nil {
			return err
		}
	}
	medians, err := measure(opts.runs, []string{"scan-folder", dir}, []string{"read-folder", dir})
	if err == nil {
		fmt.Printf("%.1fx the time of reading the files\n", float64(medians[0].Time)/float64(medians[1].Time))
	}
	return err
}

func scanFolder(args []string) (string, error) {
	root, err := os.OpenRoot(args[0])
	if err != nil {
		return "", err
	}
	defer root.Close() //nolint:errcheck // it was only read
	rep, err := agentready.Scan(context.Background(), placeholder, agentready.WithFetcher(fetch.FS(root.FS())), agentready.WithSample(check.SampleAll))
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s, %d requests", rep.Status, len(rep.Requests)), nil
}

func readFolder(args []string) (string, error) {
	files := 0
	err := filepath.WalkDir(args[0], func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files++
			_, err = os.ReadFile(name)
		}
		return err
	})
	return fmt.Sprint(files, " files"), err
}
