package textlog

import (
	"slices"
	"strconv"
	"strings"
)

// A value is a variable part of a line. Its name is the same in all templates, so that it has one column.
type value struct{ name, stem, text string }

const (
	mostNames = 10_000 // that are remembered
	mostAlike = 6      // values of one name in a line; more are a list
)

// A namer spares each line the making of its names.
type namer struct {
	lowered map[phrase]string
	counted map[countedName]string
}

// A phrase is the latest two words before a value.
type phrase struct{ previous, last string }

type countedName struct {
	stem  string
	count int
}

// nameValue names a value by its key, or else by its own prefix or looks, or else by the words before it.
func (n *namer) nameValue(t token, message string, words phrase) string {
	keyed := strings.HasSuffix(strings.TrimSuffix(message[:t.start], `"`), "=")
	prefix := leading(t.text, isLetter)
	rest := t.text[len(prefix):]
	switch {
	case keyed && words.last != "":
		return n.lower(phrase{last: words.last})
	case len(prefix) > 1 && len(rest) > 1 && (rest[0] == '_' || rest[0] == '-') && !isHex(prefix) && isSerial(rest):
		return n.lower(phrase{last: prefix}) // as in blk_-1608
	case len(t.text) == 3 && followsRequest(message[:t.start]):
		return "status"
	case isAddress(strings.TrimPrefix(t.text, "/")):
		return "address"
	case isPath(t.text):
		return "path"
	case words.last == "" || !isLetter(words.last[0]):
		return "value"
	}
	return n.lower(words)
}

// isSerial reports whether a text has only numbers, which may be hexadecimal, and marks between them.
func isSerial(text string) bool {
	return leading(text, func(c byte) bool { return isHexDigit(c) || c == '-' || c == '_' }) == text
}

// TellsOrigin reports whether a column is a header's, and says which host, process or thread wrote a line.
func TellsOrigin(column string) bool {
	return slices.Contains([]string{anyField, sourceField, bracketField, numberField, processField}, strings.TrimRight(column, "0123456789"))
}

// MayBeStatus reports whether a value is a word, or a number as short as a code.
func MayBeStatus(text string) bool {
	const longestCode = 3
	return len(text) <= longestCode || !strings.ContainsAny(text, "0123456789/.@")
}

// followsRequest reports whether a text ends as a web server quotes a request.
func followsRequest(text string) bool {
	return strings.HasSuffix(text, `" `) && strings.Contains(text[max(len(text)-len(`HTTP/1.1" `), 0):], "HTTP/")
}

// isAddress reports whether a text is an IPv4 address, perhaps with a port.
func isAddress(text string) bool {
	return strings.Count(leading(text, func(c byte) bool { return isDigit(c) || c == '.' }), ".") == 3
}

// lower returns the last word in lower case, with the one before if it says nothing alone, as in placed_by.
func (n *namer) lower(words phrase) string {
	if name, ok := n.lowered[words]; ok {
		return name
	} else if n.lowered == nil || len(n.lowered) == mostNames {
		n.lowered = map[phrase]string{}
	}
	words = phrase{strings.Clone(words.previous), strings.Clone(words.last)}
	name := strings.ToLower(words.last)
	if isPlainWord(words.previous) && joins(name) {
		name = strings.ToLower(words.previous) + "_" + name
	}
	n.lowered[words] = name
	return name
}

func (n *namer) numbered(stem string, count int) string {
	if count == 1 {
		return stem
	}
	name, ok := n.counted[countedName{stem, count}]
	if !ok {
		if n.counted == nil || len(n.counted) == mostNames {
			n.counted = map[countedName]string{}
		}
		name = stem + strconv.Itoa(count)
		n.counted[countedName{stem, count}] = name
	}
	return name
}
