package agentskills

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/agentready/agentready/check/prose"
)

const (
	skillFile = "SKILL.md"
	// maxFiles and maxUnpacked are the client's limits.
	maxFiles    = 1000
	maxUnpacked = 50 << 20
	// maxSkillStart is how much of a packed SKILL.md is kept, for its front matter.
	maxSkillStart = 1 << 20
)

var (
	errTooMany  = fmt.Errorf("it holds more than %d files", maxFiles)
	errTooLarge = errors.New("it unpacks to more than 50 MiB")
)

// An unpacking is a pass over an archive that keeps only the start of SKILL.md.
type unpacking struct {
	files int
	bytes uint64
	skill []byte
	// misplaced is the first file that was probably meant as SKILL.md.
	misplaced string
}

// unpack returns the start of an archive's SKILL.md, or says why the client
// refuses the archive. Nothing is written anywhere.
func unpack(ctx context.Context, archive []byte) ([]byte, error) {
	var u unpacking
	read := u.readTar
	if isZip(archive) {
		read = u.readZip
	} else if !isArchive(archive) {
		return nil, errors.New("it is neither a zip file nor a tar file in gzip")
	}
	switch err := read(ctx, archive); {
	case err != nil:
		return nil, err
	case u.skill != nil:
		return u.skill, nil
	case u.misplaced != "":
		return nil, fmt.Errorf("it has %q, but no SKILL.md at its top", prose.Name(u.misplaced))
	}
	return nil, errors.New("it has no SKILL.md")
}

func isZip(body []byte) bool     { return bytes.HasPrefix(body, []byte("PK")) }
func isArchive(body []byte) bool { return isZip(body) || bytes.HasPrefix(body, []byte("\x1f\x8b")) }

func (u *unpacking) readZip(ctx context.Context, archive []byte) error {
	// zip.NewReader builds every entry before it can be asked how many there are.
	// The margin is for entries of archives that are stored inside this one.
	if bytes.Count(archive, []byte("PK\x01\x02")) > 50*maxFiles {
		return errTooMany
	}
	r, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return damaged(err)
	}
	for _, f := range r.File {
		name := strings.ReplaceAll(f.Name, `\`, "/")
		if err := u.admit(ctx, name, f.UncompressedSize64); err != nil {
			return err
		}
		switch kind := f.Mode().Type(); {
		case f.Flags&1 != 0:
			return fmt.Errorf("%q is encrypted", prose.Name(name))
		case kind&^fs.ModeDir != 0:
			return fmt.Errorf("%q is a link", prose.Name(name))
		case kind.IsDir():
			continue
		}
		content, err := f.Open()
		if err != nil {
			return damaged(err)
		}
		if err := errors.Join(u.read(name, content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacking) readTar(ctx context.Context, archive []byte) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return damaged(err)
	}
	// Headers, folders and padding are no files, but must end too.
	stream := &io.LimitedReader{R: unzipped, N: maxUnpacked + 8<<20}
	err = u.readEntries(ctx, stream)
	if stream.N == 0 {
		return errTooLarge
	}
	return err
}

func (u *unpacking) readEntries(ctx context.Context, stream io.Reader) error {
	for r := tar.NewReader(stream); ctx.Err() == nil; {
		header, err := r.Next()
		switch {
		case errors.Is(err, io.EOF):
			if _, err := io.Copy(io.Discard, stream); err != nil && !errors.Is(err, gzip.ErrHeader) { // zeros may follow
				return damaged(err)
			}
			return nil
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return damaged(err)
		case header.Typeflag == tar.TypeLink, header.Typeflag == tar.TypeSymlink:
			return fmt.Errorf("%q is a link", prose.Name(header.Name))
		case header.Typeflag != tar.TypeReg:
			continue
		case slices.Contains(strings.Split(header.Name, "/"), "."), strings.Contains(header.Name, `\`):
			return fmt.Errorf(`it has the name %q, and no name in a tar file may hold "./" or a backslash`, prose.Name(header.Name))
		}
		if err := u.admit(ctx, header.Name, uint64(header.Size)); err != nil {
			return err
		}
		if err := u.read(header.Name, r); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// admit counts an entry before any of it is unpacked. Neither reader gives more
// bytes than an entry declares.
func (u *unpacking) admit(ctx context.Context, name string, size uint64) error {
	switch {
	case u.files == maxFiles:
		return errTooMany
	case size > maxUnpacked-u.bytes:
		return errTooLarge
	case name == "", name[0] == '/', strings.Index(name, ":") == 1 && unicode.IsLetter(rune(name[0])), slices.Contains(strings.Split(name, "/"), ".."):
		return fmt.Errorf("the name %q leads outside its folder", prose.Name(name))
	}
	u.files++
	u.bytes += size
	return ctx.Err()
}

// read goes through a whole file, so that damage shows.
func (u *unpacking) read(name string, content io.Reader) error {
	if name = path.Clean(name); name == skillFile {
		u.skill, _ = io.ReadAll(io.LimitReader(content, maxSkillStart)) // reading on meets the same damage
	} else if u.misplaced == "" && strings.EqualFold(path.Base(name), skillFile) {
		u.misplaced = name
	}
	if _, err := io.Copy(io.Discard, content); err != nil {
		return damaged(err)
	}
	return nil
}

func damaged(err error) error { return fmt.Errorf("it is damaged (%w)", err) }
