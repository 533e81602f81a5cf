// Package warc holds recordings to an independent reader of the WARC format.
package warc
