// Package interop holds the tests that run agentready against official SDKs and other
// independent programs, one folder for each subject. It is a module of its own, so
// that the library requires none of them.
//
// The tests talk only to loopback servers that they start. Those that need Node skip
// until "npm install" has been run in this folder, and fail instead when CI is set.
package interop
