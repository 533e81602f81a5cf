// Package structure has no code. Its tests hold the module to its architecture and docs,
// and its public API to the record in api.txt.
package structure
