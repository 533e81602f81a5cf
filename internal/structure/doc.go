// Package structure has no code. Its tests hold the module to its architecture, to its
// docs, and to the names that released docs have shown.
package structure
