package forms

import (
	"testing"
	"testing/fstest"

	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

func having(body string) string { return "<!doctype html><h1>Shop</h1><a href=/a.html>A</a>\n" + body }

func sending(action, controls string) string {
	return "<form method=post action='" + action + "'><label>Name <input name=n></label>" + controls + "<button>Send</button></form>"
}

func inFolder(body string) fetch.Fetcher {
	return fetch.FS(fstest.MapFS{"index.html": {Data: []byte(having(body))}, "a.html": {Data: []byte(having(body + "<p>A"))}})
}

func TestRules(t *testing.T) {
	served := func(name, body string, want ...string) checktest.Case {
		return checktest.Case{Name: name, Routes: fetchtest.Routes{"/": fetchtest.HTML(having(body))}, Want: want}
	}
	none := served("controls outside a form, and a hidden form", "<input><button></button><form hidden><input></form>")
	none.Status = evidence.StatusNotApplicable
	checktest.Cases(t, New(Options{}), []checktest.Case{
		none,
		served("an action on the web is not opened", sending("/gone", "")),
		served("named in every way", sending("", `<input id=a><label for=a>A</label><input placeholder=B><select aria-label=C></select>`+
			`<textarea title=D></textarea><input type=submit><button><img alt=E></button><input type=search><input type=image alt=F>`)),
		served("out of sight", sending("", `<input type=hidden><div style="display: none"><input></div><p aria-hidden=true><input></p>`)),
		served("unnamed", sending("", "\n<div>Size</div><input name=s><button><svg></svg></button>"), "unnamed-control :3"),
		served("by script", sending("javascript:send()", ""), "browser-only :2"),
		served("fields without names", "<form action=/b><input placeholder=Name></form>", "browser-only :2"),
		served("a CAPTCHA", sending("/b", "<div class=g-recaptcha data-sitekey=k></div>"), "browser-only :2"),
		served("a frame", "<iframe src=https://shop.typeform.com/to/1></iframe><iframe src=https://video.example/1></iframe>", "browser-only :2"),
		served("a hidden address", "<span class=__cf_email__ data-cfemail=00>[email protected]</span>", "hidden-address :2"),
		{Name: "nothing answers", Site: inFolder(sending("/send.php", "")), Want: []string{"dead-action :2"}},
		{Name: "something may", Site: inFolder(sending("a.html?sent", "") + sending("https://forms.example/1", ""))},
	})
}

func TestAFormOfManyPagesCountsOnce(t *testing.T) {
	got := checktest.Run(t, New(Options{}), inFolder(sending("/a.html", "")+sending("#", "")+sending("/a.html", "<input>")))
	found, _ := evidence.As[Found](got.Steps[0].Evidence)
	if found.FormCount != 3 || found.FillableCount != 2 || found.PlainCount != 1 || found.Forms[0].PageCount != 2 || len(found.Tables()) != 1 {
		t.Errorf("%+v", found)
	}
}
