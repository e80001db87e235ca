package cell

// A spreadsheet runs a cell such as =1+1 as a formula, unless an apostrophe stands before it.

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// formulaSigns start a formula. Spreadsheets for East Asia take the full-width forms too.
const formulaSigns = "=+-@＝＋－＠"

// Escape makes a CSV cell safe to open in a spreadsheet, by an apostrophe that [Unescape] takes off again.
// Text that looks escaped already gets one more, so no two texts are written alike.
func Escape(text string) string {
	if IsFormula(text) {
		return "'" + text
	}
	return text
}

// Unescape is the inverse of [Escape].
func Unescape(cell string) string {
	if text, ok := strings.CutPrefix(cell, "'"); ok && IsFormula(text) {
		return text
	}
	return cell
}

// IsFormula reports whether a text is one, apart from any apostrophes and spaces before it. A lone sign
// and a plain number are not.
func IsFormula(text string) bool {
	text = strings.TrimLeftFunc(text, func(r rune) bool { return r == '\'' || unicode.IsSpace(r) })
	sign, size := utf8.DecodeRuneInString(text)
	if !strings.ContainsRune(formulaSigns, sign) {
		return false
	}
	text = strings.TrimRight(text, " \t\r\n\f") // a spreadsheet may take any other space for text
	// ParseFloat also takes -inf, which a spreadsheet does not.
	_, err := strconv.ParseFloat(text, 64)
	return len(text) > size && (err != nil || strings.Trim(text, "0123456789+-.eE") != "")
}
