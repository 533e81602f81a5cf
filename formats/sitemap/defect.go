package sitemap

import "github.com/agentready/agentready/evidence"

// A Defect is something in a file that a strict parser refuses.
type Defect struct {
	Kind   DefectKind
	Reason string
	// Name is the prefix of a [DefectUndeclaredPrefix], or the element of a [DefectNestedRoot].
	Name     string
	Location evidence.Location
}

// Error returns the reason.
func (d *Defect) Error() string { return d.Reason }

// A DefectKind marks a defect that has one plain remedy. That of any other is "".
type DefectKind string

// The kinds that end the reading.
const (
	DefectBareAmpersand DefectKind = "bare_ampersand"
	DefectBrokenGzip    DefectKind = "broken_gzip"
)

// The kinds that reading goes on past.
const (
	DefectLateDeclaration  DefectKind = "late_declaration"  // something stands before <?xml
	DefectUndeclaredPrefix DefectKind = "undeclared_prefix" // as in <image:image> with no xmlns:image
	DefectStrayText        DefectKind = "stray_text"        // text outside the root element
	DefectNestedRoot       DefectKind = "nested_root"       // a <urlset> within another, whose entries are not read
)
