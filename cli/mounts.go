package cli

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/agentready/agentready/fetch"
)

// mounts are the local files and folders that the user named.
type mounts struct {
	mux   fetch.Mux
	roots []*os.Root
}

// add serves the URLs under prefix from a file or folder.
func (m *mounts) add(prefix, path string) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	folder, name := path, "."
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		folder, name = filepath.Dir(path), filepath.Base(path)
	}
	root, err := m.openRoot(folder)
	if err != nil {
		return err
	}
	return m.mux.Mount(prefix, root.FS(), name)
}

func (m *mounts) openRoot(folder string) (*os.Root, error) {
	if i := slices.IndexFunc(m.roots, func(r *os.Root) bool { return r.Name() == folder }); i >= 0 {
		return m.roots[i], nil
	}
	root, err := os.OpenRoot(folder)
	if err == nil {
		m.roots = append(m.roots, root)
	}
	return root, err
}

func (m *mounts) close() {
	for _, root := range m.roots {
		_ = root.Close() // it was only read
	}
}
