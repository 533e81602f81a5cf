package statichost_test

import (
	"testing"

	"github.com/agentready/agentready/fetch/statichost"
)

func TestGuarded(t *testing.T) {
	for _, c := range []struct {
		name, text string
		staff, all bool
	}{
		{"_headers", "/staff/*\n  Basic-Auth: a:b", true, false},
		{"_headers", "/staff/pay\n  basic-auth: a:b", true, false},
		{"_headers", "/staff/*\n  X-Frame-Options: DENY", false, false},
		{"_redirects", "/staff/* 200! Role=admin", true, false},
		{"_redirects", "/staff/* /de/:splat 302 Language=de", false, false},
		{"../netlify.toml", "[[redirects]]\nfrom = '/:x/pay'\nto = '/'\nconditions = {Role = ['admin']}", true, false},
		{"../netlify.toml", "[[edge_functions]]\npath = '/staff/*'", true, false},
		{"../netlify/edge-functions/a.ts", `export const config = {path: "/staff/*"}`, true, false},
		{"../functions/staff/_middleware.js", "", true, false},
		{"functions/staff/_middleware.js", "", true, false},
		{"../functions/index.js", "", false, false},
		{"_worker.js", "", true, true},
		{"../middleware.ts", `export const config = {matcher: ["/staff/:path*"]}`, true, false},
		{"../middleware.ts", `cookies.set({path: "/x"})`, true, true},
		{"../vercel.json", `{"routes": [{"src": "/staff/.*", "status": 401}]}`, true, true},
		{"../vercel.json", `{"routes": [{"handle": "filesystem"}]}`, false, false},
		{"staff/.htaccess", "AuthType Basic\r\nrequire valid-user", true, false},
		{".htaccess", "Order deny,allow\nDeny from all", true, true},
		{".htaccess", "<Files pay.*>\nRequire user a\n</Files>", true, false},
		{".htaccess", "RewriteRule ^staff/ - [F,L]", true, false},
		{".htaccess", "RedirectMatch 403 ^/staff/", true, false},
		{".htaccess", "<FilesMatch \"\\.(bak|sql)$\">\nRequire all denied\n</FilesMatch>\nRequire all granted\n# Require valid-user", false, false},
		{".htaccess", "Order allow,deny\nAllow from all\nDeny from 192.0.2.1", false, false},
	} {
		build, project := folders(files{c.name: c.text})
		guarded, err := statichost.Guarded(build, project, origin)
		if err != nil {
			t.Fatal(err)
		}
		if staff, all := guarded("/staff/pay.html"), guarded("/"); staff != c.staff || all != c.all {
			t.Errorf("%s with %q: guards the page: %v, and home: %v", c.name, c.text, staff, all)
		}
	}
}
