package experience

// Columns that are remembered as text, since their values are too many to number.

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// LongestText is the most bytes of a cell that are remembered. A longer one is known by its digest.
const LongestText = 256

const digestMark = "\x00sha256:"

// abridged returns a cell as it is remembered, apart from the line that it may be cut from.
func abridged(cell string) string {
	if len(cell) <= LongestText {
		return strings.Clone(cell)
	}
	digest := sha256.Sum256([]byte(cell))
	return digestMark + hex.EncodeToString(digest[:])
}

// Abridged reports whether a remembered cell stands for a longer one.
func Abridged(text string) bool { return strings.HasPrefix(text, digestMark) }

// KeepText makes a column one of text, given its cells in the table last recalled.
func (m *Memory) KeepText(column int, cells []string) {
	if m.table.Texts == nil {
		m.table.Texts = make([][]string, len(m.table.Columns))
	}
	m.table.Texts[column] = make([]string, len(cells))
	for row, cell := range cells {
		m.table.Texts[column][row] = abridged(cell)
	}
	if m.Measured(column) {
		m.table.Measures[column] = nil
	}
}

// Fit reports whether some remembered cells could be symbols, and leave room for as many more.
func Fit(cells []string) bool {
	var vocabulary Vocabulary
	for _, cell := range cells {
		if vocabulary.Add(cell) > MaxValues/2 || Abridged(cell) {
			return false
		}
	}
	return true
}

// Number makes a column of text that does [Fit] one of symbols, which it adds to a vocabulary.
func (m *Memory) Number(column int, vocabulary *Vocabulary) {
	values := make([]Value, m.Len())
	for row, cell := range m.table.Texts[column] {
		values[row] = vocabulary.Add(cell)
	}
	m.table.Columns[column], m.table.Texts[column] = values, nil
}
