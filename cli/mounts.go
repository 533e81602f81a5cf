package cli

import (
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
)

// mounts are the local files and folders that the user named.
type mounts struct {
	mux   fetch.Mux
	build *hostedBuild // or nil
	roots []*os.Root
	paths map[string]string // absolute, by URL with no slash at the end
	// drafts stand in for the files of roots, while fix tries its changes.
	drafts map[*os.Root]fs.FS
}

// files returns what is served from root.
func (m *mounts) files(root *os.Root) fs.FS {
	if draft, ok := m.drafts[root]; ok {
		return draft
	}
	return root.FS()
}

// add serves the URLs under prefix from a file or folder.
func (m *mounts) add(prefix, path string) error {
	path, err := resolve(path)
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
	if m.paths == nil {
		m.paths = map[string]string{}
	}
	m.paths[mountKey(prefix)] = path
	return m.mux.Mount(prefix, m.files(root), name)
}

func mountKey(address string) string {
	if u, err := weburl.Parse(address); err == nil {
		address = u.String()
	}
	return strings.TrimSuffix(address, "/")
}

// prefixOf returns the key of the mount that serves a URL, or "", and the rest of its path.
func (m *mounts) prefixOf(address string) (best, below string) {
	bare, _, _ := strings.Cut(address, "?")
	for prefix := range m.paths {
		if (prefix == address || strings.HasPrefix(bare+"/", prefix+"/")) && len(prefix) > len(best) {
			best = prefix
		}
	}
	return best, bare[min(len(best), len(bare)):]
}

// fileOf returns the file that is served at a URL, or that would be, as the
// repository names it.
func (m *mounts) fileOf(address string) (file string, ok bool) {
	prefix, below := m.prefixOf(address)
	below, err := url.PathUnescape(below)
	if prefix == "" || err != nil {
		return "", false
	}
	if m.build != nil && m.build.prefix == prefix {
		if name, ok := m.build.File(address); ok {
			below = name
		}
	}
	file = filepath.Join(m.paths[prefix], filepath.Clean("/"+below))
	served := []string{file, file + ".html", filepath.Join(file, "index.html")}
	return inRepository(served[max(slices.IndexFunc(served, isRegular), 0)]), true
}

// inRepository returns an absolute path as the repository names it, if it can.
func inRepository(file string) string {
	if name, err := filepath.Rel(repository(), file); err == nil && filepath.IsLocal(name) {
		file = name
	}
	return filepath.ToSlash(file)
}

// repository returns the top of the Git checkout that holds the working folder,
// or else that folder.
func repository() string {
	working, _ := resolve(".") // without it, paths stay absolute
	for folder := working; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			return folder
		}
	}
	return working
}

// resolve returns path as an absolute one without links.
func resolve(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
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
