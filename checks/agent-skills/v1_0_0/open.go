package agentskills

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/site"
)

// open fetches a sample of the skills. It opens those of a refused index too, so
// that one scan gives all that there is to mend.
func (x *index) open(ctx context.Context, target *check.Target) error {
	sample := x.sample(ctx, target)
	extras := target.Sample()
	for _, s := range x.skills {
		var file *check.Document
		if r, ok := sample[s]; ok {
			file = x.get(ctx, target, s, r)
		}
		if !x.legacy && s.entry.Kind() == tree.Object {
			x.judgeDigest(s, file)
		}
		if file != nil {
			if err := x.judgeFile(ctx, target, s, file); err != nil {
				return err
			}
			extras -= x.visitExtras(ctx, target, s, extras)
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if x.refused {
			s.state = StateDropped
		}
	}
	return nil
}

// maxPrefetched is the most skills that are asked for at once.
const maxPrefetched = 32

// sample chooses the skills to open, and starts to fetch them. Archives, which
// may be large, are fetched one by one.
func (x *index) sample(ctx context.Context, target *check.Target) map[*skill]check.Resource {
	sample := map[*skill]check.Resource{}
	var remote []site.Link
	for _, s := range x.skills {
		if r, ok := x.locate(target, s); ok {
			if sample[s] = r; weburl.IsAbsolute(r.URL) {
				remote = append(remote, site.Link{URL: r.URL})
			}
		}
	}
	picked, _ := site.Sample(ctx, slices.Values(remote), target.Sample())
	chosen := map[string]bool{}
	for _, link := range picked {
		chosen[link.URL] = true
	}
	maps.DeleteFunc(sample, func(_ *skill, r check.Resource) bool { return weburl.IsAbsolute(r.URL) && !chosen[r.URL] })
	for _, s := range x.skills {
		if r := sample[s]; chosen[r.URL] && !r.Large && len(chosen) <= maxPrefetched {
			target.Prefetch(ctx, r)
		}
	}
	return sample
}

// source returns the member that says where a skill is.
func (x *index) source(s *skill) tree.Node {
	if x.legacy {
		return s.entry.Get("name")
	}
	return s.entry.Get("url")
}

var errNoRoot = errors.New("its url starts at the site's root, and the index is not in a .well-known folder that would show where that is")

// resolve starts from the URL that was asked for, as the client does, wherever
// that redirected.
func (x *index) resolve(target *check.Target, ref string) (string, error) {
	if !target.Local() {
		return (&check.Document{URL: x.URL}).Resolve(ref)
	}
	if strings.HasPrefix(ref, "/") && !strings.HasPrefix(ref, "//") && !strings.Contains("/"+x.Doc.URL, "/.well-known/") {
		return "", errNoRoot
	}
	return x.Doc.Resolve(ref)
}

// locate returns the resource of a skill, if it is worth a request.
func (x *index) locate(target *check.Target, s *skill) (check.Resource, bool) {
	at, kind := x.source(s), s.entry.Get("type").Text()
	ref := at.Text()
	if x.legacy {
		ref, kind = ref+"/"+skillFile, typeFile
	}
	// An entry of an invented type may stand for a page or an API, which is no skill.
	if x.legacy && !isName(at.Text()) || ref == "" || kind != typeFile && kind != typeArchive && !strings.HasSuffix(ref, skillFile) {
		return check.Resource{}, false
	}
	url, err := x.resolve(target, ref)
	switch {
	case errors.Is(err, errNoRoot):
		x.unverified(s, err)
	case err != nil:
		x.drop(s, ruleMissing, at, "the url of %q cannot be requested: %v", s.name, err)
	case weburl.IsLocal(url) && !weburl.IsLocal(target.URL()):
		x.drop(s, ruleMissing.WithFix("Give the skill's public URL."), at, "%q is at a private address", s.name)
	default:
		if isOnBranch(url) {
			x.fault(ruleMoving, at, "%q is read from a branch, so its digest goes stale with the next change there", s.name)
		}
		return check.Resource{URL: url, Large: kind == typeArchive, Plausible: looksLikeSkill}, true
	}
	return check.Resource{}, false
}

// looksLikeSkill spares a sound skill the comparison with a made-up path, which
// keeps the digest of a site's answer for missing files out of an edit.
func looksLikeSkill(file *check.Document) bool {
	return isArchive(file.Body) || bytes.HasPrefix(file.Text(), []byte("---"))
}

func isOnBranch(url string) bool {
	host := weburl.Site(url)
	return (strings.HasSuffix(host, "githubusercontent.com") || host == "github.com" || host == "gitlab.com") &&
		slices.ContainsFunc([]string{"/main/", "/master/", "/HEAD/", "/refs/heads/"}, func(mark string) bool { return strings.Contains(url, mark) })
}

// get returns a skill's file, or nil once it has said why there is none.
func (x *index) get(ctx context.Context, target *check.Target, s *skill, r check.Resource) *check.Document {
	file, err := target.Get(ctx, r)
	limit, _ := errors.AsType[*fetch.LimitError](err)
	switch cause := fetch.CauseOf(err); {
	case err == nil:
		return file
	case limit != nil && limit.Limit == "LargeDocumentBytes" && target.Limits().LargeDocumentBytes > maxUnpacked:
		x.drop(s, ruleArchive, x.source(s), "the client refuses the archive of %q: %v", s.name, errTooLarge)
	case errors.Is(err, check.ErrAbsent):
		x.drop(s, ruleMissing, x.source(s), "%q is not there: %v", s.name, err)
	case fetch.Dead(err), cause == fetch.CauseRedirect, cause == fetch.CauseBlocked:
		x.drop(s, ruleMissing.WithFix("Serve the skill at a public https URL."), x.source(s), "%q is out of reach: %v", s.name, err)
	default:
		x.unverified(s, err)
	}
	return nil
}

func (x *index) unverified(s *skill, err error) {
	if s.state != StateDropped {
		s.state = StateUnverified
	}
	x.unread = append(x.unread, err)
	x.fault(ruleUnverified, x.source(s), "%q was not verified: %v", s.name, err)
}

// visitExtras looks for the other files of a 0.1 skill, and returns how many it asked for.
func (x *index) visitExtras(ctx context.Context, target *check.Target, s *skill, most int) (asked int) {
	if !x.legacy || s.state == StateDropped {
		return 0
	}
	for _, name := range s.entry.Get("files").Items() {
		if asked == most || ctx.Err() != nil {
			break
		}
		url, err := x.resolve(target, s.entry.Get("name").Text()+"/"+name.Text())
		if err != nil || strings.EqualFold(name.Text(), skillFile) {
			continue
		}
		asked++
		if _, err := target.Visit(ctx, check.Resource{URL: url}); errors.Is(err, check.ErrAbsent) {
			x.fault(ruleFileMissing, name, "%q is installed without one of its files: %v", s.name, err)
		}
	}
	return asked
}
