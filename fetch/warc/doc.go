// Package warc keeps what scans were answered in a WARC 1.1 file, and answers
// later scans from it.
//
// Pass a [Writer] to agentready.WithRecording, and a [Reader] to
// agentready.WithReplay. A recording holds whole bodies, which are not redacted
// as reports are, so keep it private. The format is in docs/recording.md.
package warc

import "time"

// A Scan says how a site was scanned, as far as that decides what it was asked.
type Scan struct {
	// Site is an origin, followed by the path that was asked for, if any.
	Site    string
	Started time.Time
	Probe   bool
	// Sample is the number of links opened for each list, or 0 for the default.
	Sample int
}

// format is the version of what this package adds to WARC. Fields may be added
// within a version; a reader refuses any version that it does not know.
const format = "1"

// Our own fields of a record's header.
const (
	fieldFormat   = "Agentready-Format"    // of a warcinfo record
	fieldSite     = "Agentready-Site"      // of a request: whose scan made it
	fieldRepeat   = "Agentready-Repeat"    // of a request
	fieldMaxBytes = "Agentready-Max-Bytes" // of a request
	fieldWanted   = "Agentready-Wanted"    // of a request: how much of the body
	fieldStatic   = "Agentready-Static"    // of a response
	fieldFinalURL = "Agentready-Final-Url" // of a response from another URL
	fieldFinished = "Agentready-Finished"  // of the record that ends a site's scan
)

// An ending is the block of the record that ends a scan.
type ending struct {
	Started time.Time `json:"started"`
	Probe   bool      `json:"probe"`
	Sample  int       `json:"sample"`
	Folder  *folder   `json:"folder,omitempty"`
	// Requests holds how many bytes of the file each request lies before this
	// record. As that is relative, recordings can be joined.
	Requests []int64 `json:"requests"`
}
