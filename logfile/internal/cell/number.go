package cell

import (
	"regexp"
	"strconv"
	"strings"
)

// maxPadding is the most zeros written out to do without an exponent.
const maxPadding = 30

// Number returns the one spelling of a number in a file with this separator, or false.
// It works on the digits, so that none is lost. A leading zero, as in 007, makes a code, not a number.
func Number(cell string, separator rune) (string, bool) {
	if number, ok := Plain(cell); ok {
		return number, true
	}
	rest, negative := strings.CutPrefix(cell, "-")
	if !negative {
		rest = strings.TrimPrefix(rest, "+")
	}
	whole, rest := CutDigits(rest)
	fraction := ""
	if rest != "" && (rest[0] == '.' || rest[0] == ',' && separator != ',') {
		fraction, rest = CutDigits(rest[1:])
	}
	if whole == "" && fraction == "" || len(whole) > 1 && whole[0] == '0' {
		return "", false
	}
	var exponent int64
	if rest != "" {
		if rest[0] != 'e' && rest[0] != 'E' {
			return spellGrouped(cell)
		}
		var err error
		if exponent, err = strconv.ParseInt(rest[1:], 10, 16); err != nil {
			return "", false
		}
	}

	digits := strings.TrimLeft(whole+fraction, "0")
	if digits == "" {
		return "0", true
	}
	number := placePoint(digits, len(digits)-len(fraction)+int(exponent))
	if negative {
		number = "-" + number
	}
	return number, true
}

// Plain is [Number] for the likes of -12.50, as nearly all are. They need only lose their last zeros, which takes no new string.
func Plain(cell string) (string, bool) {
	if cell == "" || len(cell) > maxPadding {
		return "", false
	}
	start := 0
	if cell[0] == '-' {
		start = 1
	}
	i := start
	for i < len(cell) && cell[i]-'0' <= 9 {
		i++
	}
	if i == start || cell[start] == '0' && i > start+1 || i < len(cell) && cell[i] != '.' {
		return "", false
	}
	end := i
	for i++; i < len(cell); i++ {
		digit := cell[i] - '0'
		if digit > 9 {
			return "", false
		} else if digit > 0 {
			end = i + 1
		}
	}
	return cell[:end], cell[:end] != "-0"
}

// grouped matches a number with marks between its thousands and another before its decimals. Without
// decimals it could as well be an address, a version or a list.
var grouped = regexp.MustCompile(`^([-+]?[1-9]\d{0,2}(?:(?:,\d{3})+\.|(?:\.\d{3})+,|(?:['’\x{a0}\x{202f} ]\d{3})+[.,]))(\d+)$`)

// spellGrouped reads the likes of 1,234.5 and 1 234,5.
func spellGrouped(cell string) (string, bool) {
	parts := grouped.FindStringSubmatch(cell)
	if parts == nil {
		return "", false
	}
	whole := strings.Map(func(r rune) rune {
		if r == '-' || '0' <= r && r <= '9' {
			return r
		}
		return -1
	}, parts[1])
	return Number(whole+"."+parts[2], ',')
}

// placePoint writes the number that has `point` of these digits before its decimal point.
func placePoint(digits string, point int) string {
	digits = strings.TrimRight(digits, "0")
	switch zeros := point - len(digits); {
	case zeros > maxPadding || -point > maxPadding:
		return digits + "e" + strconv.Itoa(zeros)
	case zeros >= 0:
		return digits + strings.Repeat("0", zeros)
	case point > 0:
		return digits[:point] + "." + digits[point:]
	}
	return "0." + strings.Repeat("0", -point) + digits
}

// CutDigits splits a text after the digits that it starts with.
func CutDigits(s string) (digits, rest string) {
	n := 0
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return s[:n], s[n:]
}

// MayGroupThousands reports whether the mark in a number such as 1.234 could stand between thousands.
// Files with semicolons come from where a comma marks decimals; others mostly do not.
func MayGroupThousands(number string, separator rune) bool {
	mark := byte(',')
	if separator == ';' {
		mark = '.'
	}
	if len(number) < 5 || number[len(number)-4] != mark {
		return false
	}
	whole := strings.TrimLeft(number[:len(number)-4], "+-")
	return len(whole) <= 3 && whole != "" && whole != "0"
}

// Respell returns a number in its one spelling, and any other text as it is.
func Respell(text string) string {
	if number, ok := Number(text, ','); ok {
		return number
	}
	return text
}
