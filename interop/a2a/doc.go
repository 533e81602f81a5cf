// Package a2a holds the a2a check to the official Go and JavaScript SDKs: their
// servers must pass it, and their clients must refuse the cards that it says they do.
package a2a
