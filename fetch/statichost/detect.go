package statichost

import (
	"io/fs"
	"strings"

	"github.com/agentready/agentready/fetch/weburl"
)

// Detect returns the host that the rule files in a build folder and its project
// are written for, or "" if there are none. Either folder may be nil.
//
// Netlify and Cloudflare both read _redirects and _headers. With nothing else to
// go by it is Netlify, which accepts more. GitHub Pages has no rule files, so it
// is never detected.
func Detect(build, project fs.FS) Host {
	b, p := folder{fsys: build}, folder{fsys: project}
	switch {
	case p.has(netlifyFile), b.has(netlifyFile):
		return Netlify
	case readWrangler(p).hasFolder, b.has(workerFile, routesFile):
		return CloudflarePages
	case p.has(vercelFile), b.has(vercelFile):
		return Vercel
	case hasCloudflareHeaders(b):
		return CloudflarePages
	case b.has(redirectsFile, headersFile):
		return Netlify
	}
	return ""
}

func hasCloudflareHeaders(build folder) bool {
	text, _ := build.text(headersFile) // New reports a file that cannot be read
	for _, line := range (ruleFile{text: text}).lines() {
		if strings.HasPrefix(line, "! ") || weburl.IsAbsolute(line) && (strings.Contains(line, ".pages.dev") || strings.Contains(line, ".workers.dev")) {
			return true
		}
	}
	return false
}
