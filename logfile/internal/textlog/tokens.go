package textlog

import (
	"slices"
	"strings"
)

// mostTokens is how many of a message's first words and values make its template.
const mostTokens = 64

// The marks for a value in a stored template: one that its looks give away, and one that may be any word.
const (
	valueMark = "<#>"
	wordMark  = "<*>"
)

// A token is a word or a value of a message. The punctuation between tokens plays no part in matching.
type token struct {
	text  string
	start int
	value bool
}

// breaks holds the bytes that end a token.
var breaks = func() (set [256]bool) {
	for _, c := range " \t=,;()[]{}<>|\"'" {
		set[c] = true
	}
	return set
}()

// sizeUnits change with the number before them.
var sizeUnits = wordSet("B kB KB MB GB TB KiB MiB GiB TiB")

// tokenize appends the tokens of a message. What stands in double quotes is one token, unless it opens the message.
func tokenize(tokens []token, message string) []token {
	for i := 0; i < len(message) && len(tokens) < mostTokens; {
		if quoted := quotedAt(message, i); quoted != "" {
			tokens = append(tokens, token{quoted, i + 1, true})
			i += len(quoted) + 2
			continue
		} else if breaks[message[i]] {
			i++
			continue
		}
		end, digits := tokenEnd(message, i)
		text := message[i:end]
		for text != "" && isStop(text[len(text)-1]) {
			text = text[:len(text)-1]
		}
		if text != "" {
			scaled := len(tokens) > 0 && tokens[len(tokens)-1].value && text[len(text)-1] == 'B' && sizeUnits[text]
			absent := text == "none" && i > 0 && message[i-1] == '<'
			tokens = append(tokens, token{text, i, scaled || absent || isValue(text, digits)})
		}
		i = end
	}
	return tokens
}

// quotedAt returns what stands in the double quotes that open at a place, or "".
func quotedAt(message string, i int) string {
	if message[i] != '"' || i == 0 || !breaks[message[i-1]] {
		return ""
	}
	end := closingQuote(message, i)
	if end < 0 || strings.HasPrefix(message[end:], `":`) && strings.ContainsAny(message[max(i-2, 0):i], "{,") { // a key of JSON is a word
		return ""
	}
	return message[i+1 : end]
}

// closingQuote returns the place of the quote that closes another, or -1.
func closingQuote(text string, open int) int {
	for i := open + 1; i < len(text); i++ {
		if text[i] == '\\' {
			i++
		} else if text[i] == '"' {
			return i
		}
	}
	return -1
}

// tokenEnd returns where a token ends, and how many digits it has. A path or URL takes in the punctuation of its query.
func tokenEnd(message string, start int) (end, digits int) {
	end, digits = plainEnd(message, start)
	text := message[start:end]
	if end == len(message) || isSpace(message[end]) || text[0] != '/' && !strings.Contains(text, "://") {
		return end, digits
	}
	query := leading(message[end:], func(c byte) bool { return !breaks[c] || c == '=' || c == ',' || c == ';' })
	return end + len(strings.TrimRight(query, ",;")), digits
}

// plainEnd also ends a word at a colon before a number, as in size:12.
func plainEnd(message string, start int) (end, digits int) {
	word := true
	for end = start; end < len(message) && !breaks[message[end]]; end++ {
		switch c := message[end]; {
		case isDigit(c):
			digits++
			word = false
		case c == ':' && word && end > start+1 && end+1 < len(message) && isDigit(message[end+1]):
			return end + 1, 0
		case !isLetter(c) && c != '_':
			word = false
		}
	}
	return end, digits
}

// isValue reports whether a token's looks give it away: a number, an id, an address, a path or part of a date.
// A name with one digit inside, such as log4j, is a word.
func isValue(text string, digits int) bool {
	switch {
	case digits > 0:
		return digits > 1 || !isLetter(text[0]) || isDigit(text[len(text)-1]) || isHex(text) || strings.ContainsAny(text, "/.-:")
	case len(text) == 3 && text[0] <= 'Z' && (slices.Contains(months, text) || slices.Contains(weekdays, text)):
		return true
	}
	return len(text) >= 8 && isHex(text) || !isPlainWord(text) && (isPath(text) || strings.IndexByte(text, '@') > 0)
}

func isPath(text string) bool {
	return len(text) > 1 && text[0] == '/' || strings.Count(text, "/") > 1 || strings.Contains(text, `:\`)
}

func isHex(text string) bool { return leading(text, isHexDigit) == text }

func isHexDigit(c byte) bool     { return isDigit(c) || 'a' <= c|' ' && c|' ' <= 'f' }
func isStop(c byte) bool         { return c == '.' || c == ':' || c == '!' || c == '?' }
func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isLetter(c byte) bool       { return 'a' <= c|' ' && c|' ' <= 'z' }
func isAlphanumeric(c byte) bool { return isDigit(c) || isLetter(c) }
func isSpace(c byte) bool        { return c == ' ' || c == '\t' }

// isIndented also holds for a frame that is numbered in place of that, as PHP and gdb have them.
func isIndented(line string) bool {
	return len(line) > 1 && (isSpace(line[0]) || line[0] == '#' && isDigit(line[1]))
}

// isPlainWord reports whether a text has only letters.
func isPlainWord(text string) bool { return text != "" && leading(text, isLetter) == text }

// leading returns the first bytes of a text that are all of a kind.
func leading(text string, is func(byte) bool) string {
	n := 0
	for n < len(text) && is(text[n]) {
		n++
	}
	return text[:n]
}

func skipSpaces(text string, i int) int { return i + len(leading(text[i:], isSpace)) }
