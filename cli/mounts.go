package cli

import (
	"context"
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
	drafts    map[*os.Root]fs.FS
	hidesDots bool
}

// files returns what is served from root.
func (m *mounts) files(root *os.Root) fs.FS {
	files, drafted := m.drafts[root]
	if !drafted {
		files = root.FS()
	}
	if m.hidesDots {
		return undotted{files, root.Name()}
	}
	return files
}

// Fetch implements [fetch.Fetcher]. The build answers in place of its plain mount.
func (m *mounts) Fetch(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
	return fetch.Follow(ctx, fetch.Func(func(ctx context.Context, hop fetch.Request) (*fetch.Response, error) {
		if m.inBuild(hop.URL) {
			return m.build.Fetch(ctx, hop)
		}
		return m.mux.Fetch(ctx, hop)
	}), req)
}

func (m *mounts) inBuild(address string) bool {
	prefix, _ := m.prefixOf(address)
	return m.build != nil && m.build.prefix == prefix
}

// Folder implements [fetch.FolderServer], with files named as from the working folder.
func (m *mounts) Folder(site string) *fetch.Folder {
	folder := m.mux.Folder(site)
	if m.inBuild(site) {
		folder = m.build.Folder(site)
	}
	if folder != nil {
		working, _ := resolve(".") // without it, paths stay absolute
		folder.File = func(address string) (string, bool) {
			file, served := m.locate(address)
			if !served {
				return "", false
			}
			return nameIn(working, file), true
		}
	}
	return folder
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

// locate returns the absolute path of the file that is served at a URL, or else of the
// one that would be. It is empty if no mount covers the URL.
func (m *mounts) locate(address string) (file string, served bool) {
	prefix, below := m.prefixOf(address)
	below, err := url.PathUnescape(below)
	if prefix == "" || err != nil {
		return "", false
	}
	inBuild := m.inBuild(address)
	if inBuild {
		if name, ok := m.build.File(address); ok {
			return filepath.Join(m.paths[prefix], name), true
		}
	}
	file = filepath.Join(m.paths[prefix], filepath.Clean("/"+below))
	spellings := []string{file, file + ".html", filepath.Join(file, "index.html")}
	i := slices.IndexFunc(spellings, isRegular)
	return spellings[max(i, 0)], i >= 0 && !inBuild
}

// fileOf returns the file that is served at a URL, or that would be, as the
// repository names it.
func (m *mounts) fileOf(address string) (file string, ok bool) {
	file, _ = m.locate(address)
	return inRepository(file), file != ""
}

// inRepository returns an absolute path as the repository names it, if it can.
func inRepository(file string) string { return nameIn(repository(), file) }

// repositoryHas reports whether there is a file with a name that inRepository gave.
func repositoryHas(name string) bool {
	return isRegular(filepath.Join(repository(), name)) || filepath.IsAbs(name) && isRegular(name)
}

// nameIn returns file with slashes, and as a path in folder if it lies there.
func nameIn(folder, file string) string {
	if name, err := filepath.Rel(folder, file); err == nil && filepath.IsLocal(name) {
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
