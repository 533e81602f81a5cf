package llmstxt

import (
	"bytes"
	"iter"
)

// goldmark takes quadratic time on unclosed brackets and deep nesting, takes no
// context, and builds a tree a hundred times the size of its text. So it is
// given the text in pieces that end between blocks where they can. Past these
// sizes a piece ends at the next block; past four times them, anywhere.
const (
	pieceBytes   = 4 << 10
	pieceOpeners = 48
)

// A piece is a stretch of the text that is parsed on its own.
type piece struct{ start, end int }

// pieces splits text, leaving out front matter and unindented code fences,
// which may hold anything and be of any length.
func pieces(text []byte) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		start := frontMatterEnd(text)
		for start < len(text) {
			if end := fenceEnd(text, start); end > start {
				start = end
				continue
			}
			end := pieceEnd(text, start)
			if !yield(piece{start, end}) {
				return
			}
			start = end
		}
	}
}

func pieceEnd(text []byte, start int) int {
	openers, lineStart := 0, start
	for i := start; i < len(text); i++ {
		load := max((i-start)/pieceBytes, openers/pieceOpeners)
		if i > start && text[i-1] == '\n' {
			if lineStart = i; fence(text[i:]) != nil || load >= 1 && startsBlock(text[i:]) {
				return i
			}
		}
		switch {
		case load >= 4 && lineStart > start:
			return lineStart
		case load >= 4 && text[i] == '[', load >= 5:
			return i
		case isOpener(text[i:]):
			openers++
		}
	}
	return len(text)
}

// isOpener reports whether text starts with something that may send the parser
// to look for its end.
func isOpener(text []byte) bool {
	switch text[0] {
	case '[', '`', '<', '>':
		return true
	case '-', '*', '+', '.', ')':
		return len(text) > 1 && (text[1] == ' ' || text[1] == '\t')
	}
	return false
}

func startsBlock(line []byte) bool {
	return line[0] == '#' || bytes.HasPrefix(line, []byte("- ")) || bytes.HasPrefix(line, []byte("* "))
}

// fence returns the run of marks with which text opens a code fence, or nil.
func fence(text []byte) []byte {
	if !bytes.HasPrefix(text, []byte("```")) && !bytes.HasPrefix(text, []byte("~~~")) {
		return nil
	}
	line, _, _ := bytes.Cut(text, []byte("\n"))
	info := bytes.TrimLeft(line, string(line[:1]))
	if line[0] == '`' && bytes.IndexByte(info, '`') >= 0 {
		return nil
	}
	return line[:len(line)-len(info)]
}

// fenceEnd returns the end of the fenced code that opens at start, or start.
func fenceEnd(text []byte, start int) int {
	if start > 0 && text[start-1] != '\n' {
		return start
	}
	marks, end := fence(text[start:]), start
	if marks == nil {
		return start
	}
	for line := range bytes.Lines(text[start:]) {
		first := end == start
		end += len(line)
		closer := bytes.TrimSpace(line)
		if !first && bytes.HasPrefix(closer, marks) && len(bytes.Trim(closer, string(marks[:1]))) == 0 && !bytes.HasPrefix(line, []byte("    ")) {
			break
		}
	}
	return end
}

// frontMatterEnd returns the end of a YAML block at the start of text, or 0.
func frontMatterEnd(text []byte) int {
	end := 0
	for line := range bytes.Lines(text) {
		first, rule := end == 0, string(bytes.TrimSpace(line)) == "---"
		switch end += len(line); {
		case first && !rule, bytes.HasPrefix(line, []byte("# ")):
			return 0
		case !first && rule:
			return end
		}
	}
	return 0
}
