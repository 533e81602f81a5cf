package evidence

// A Lookup is what came of asking a site for a document.
type Lookup string

// The results. The middle three are the ways in which a document is absent.
const (
	LookupFound      Lookup = "found"
	LookupNotFound   Lookup = "not_found"  // 404 or 410, or no such local file
	LookupWebPage    Lookup = "web_page"   // HTML in its place, whatever the label
	LookupCatchAll   Lookup = "catch_all"  // the answer that any path gets
	LookupUnreadable Lookup = "unreadable" // could not look
)
