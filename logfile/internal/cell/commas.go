package cell

import (
	"regexp"
	"strings"
)

// Marks tell how a log writes the marks in its numbers.
type Marks struct {
	// Separator stands between the cells. Unless it is a comma, a comma may mark decimals.
	Separator rune
	// Commas is their use in numbers, if the separator is a comma too.
	Commas CommaUse
}

// A CommaUse is what the comma of a number such as 1,234 stands for.
type CommaUse int

// The uses of a comma.
const (
	Undecided CommaUse = iota
	MarksDecimals
	MarksThousands
)

// Thousands matches a whole number with commas between its thousands.
var Thousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(,\d{3})+$`)

// HasDecimalComma reports whether a cell can be read as a number whose last mark is a decimal comma.
func HasDecimalComma(cell string) bool {
	if strings.LastIndexByte(cell, ',') <= strings.LastIndexByte(cell, '.') {
		return false
	}
	_, ok := Number(cell, ';')
	return ok
}

// GroupsThousands reports whether a cell of a column of numbers is read without its commas.
func (m *Marks) GroupsThousands(cell string) bool {
	return m.Separator == ',' && strings.Contains(cell, ",") && Thousands.MatchString(cell) && (m.Commas != MarksDecimals || !HasDecimalComma(cell))
}

// Spell is [Number] for a cell of a column that is known to hold numbers.
func (m *Marks) Spell(cell string) (string, bool) {
	if m.GroupsThousands(cell) {
		cell = strings.ReplaceAll(cell, ",", "")
	}
	return Number(cell, ';')
}
