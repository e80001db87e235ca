// Package cell tells what the text of one cell says: a number, a flag, a missing value or an escaped formula.
package cell

import "strings"

// MeansMissing reports whether a cell is how R, NumPy, a logger or a spreadsheet writes a missing number.
func MeansMissing(cell string) bool {
	switch cell {
	case "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "-nan", "<NA>", `\N`, "#DIV/0!", "#VALUE!", "#NUM!", "#REF!":
		return true
	}
	return false
}

// Flag reads a cell of the column terminated or truncated.
func Flag(cell string) (set, ok bool) {
	if number, IsNumber := Number(cell, ';'); IsNumber {
		cell = number
	}
	switch strings.ToLower(cell) {
	case "true", "t", "yes", "1":
		return true, true
	case "false", "f", "no", "0":
		return false, true
	}
	return false, false
}

// IsNumber reports whether a cell is a number, with a point or a comma.
func IsNumber(cell string) bool {
	_, ok := Number(cell, ';')
	return ok
}

// HasDigit reports whether a cell could be a number or a time at all.
func HasDigit(cell string) bool { return strings.ContainsAny(cell, "0123456789") }

// IsBare reports whether a cell has only digits and points, after any minus sign, and so is not dressed.
func IsBare(cell string) bool {
	for i := range len(cell) {
		if cell[i]-'.' > '9'-'.' && (i > 0 || cell[i] != '-') {
			return false
		}
	}
	return true
}
