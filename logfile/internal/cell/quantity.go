package cell

// Dashboards and spreadsheets dress their numbers: 21.5 °C, 45%, $1,200.00, (35.00), −3, 1.2 kW.

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// A Quantity is a number with its dress taken off.
type Quantity struct {
	// Digits are those of the number with its sign, and with any points and commas as they were.
	Digits string
	Unit   string // or ""
	// Bracketed says that it is negative by an accountant's brackets.
	Bracketed bool
}

const currency = `[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|kr\.?`

var (
	// quantity matches a sign, a currency, a sign, digits, a sign and a unit.
	quantity = regexp.MustCompile(`^([-+]?)(?:(` + currency + `) ?)?([-+]?)([.,]?\d(?:[\d.,]*|\d{0,2}(?:[' ]\d{3})+(?:[.,]\d+)?)(?:[eE][-+]?\d+)?)(-?) ?` +
		`([\pL\p{Sc}\p{So}%‰/](?:[\pL\p{Sc}\p{So}\p{No}%/·^. -]|[23]\b|2O){0,15})?$`)
	bracketed = regexp.MustCompile(`^(` + currency + `)? *\((.*)\)$`)
	noAmount  = regexp.MustCompile(`^(` + currency + `) *-$`) // an accountant's zero
	plainer   = strings.NewReplacer("−", "-", "–", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "’", "'", "\u200e", "", "μ", "µ", "℃", "°C", "℉", "°F", "º", "°")
	ungrouper = strings.NewReplacer(" ", "", "'", "")
)

// Undress splits a cell into a number and its unit. A plain number has none.
func Undress(cell string) (q Quantity, ok bool) {
	const longest = 64
	if IsNumber(cell) {
		return Quantity{Digits: cell}, true
	} else if len(cell) > longest || !strings.HasSuffix(cell, "-") && !strings.ContainsFunc(cell, unicode.IsDigit) {
		return q, false
	}
	cell = strings.Join(strings.Fields(plainer.Replace(width.Fold.String(cell))), " ")
	if parts := noAmount.FindStringSubmatch(cell); parts != nil {
		return Quantity{Digits: "0", Unit: parts[1]}, true
	} else if parts := bracketed.FindStringSubmatch(cell); parts != nil {
		cell = "-" + parts[1] + parts[2]
		q.Bracketed = true
	}
	parts := quantity.FindStringSubmatch(cell)
	if parts == nil {
		return q, false
	}
	sign := parts[1] + parts[3] + parts[5]
	q.Digits, q.Unit = sign+ungrouper.Replace(parts[4]), parts[2]+parts[6]
	return q, len(sign) <= 1 && (IsNumber(q.Digits) || Thousands.MatchString(q.Digits) || PointedThousands.MatchString(q.Digits))
}

// PointedThousands matches a whole number with points between its thousands.
var PointedThousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(\.\d{3})+$`)
