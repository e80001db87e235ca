package cell

import (
	"math/big"
	"testing"

	"pgregory.net/rapid"
)

func TestSpellNumber(t *testing.T) {
	for want, cells := range map[string][]string{
		"1":                       {"1", "1.0", "1.00", "+1", "1.", "1e0", "10E-1", "1,0"},
		"0":                       {"0", "-0", "0.00", "0e9"},
		"-0.05":                   {"-.05", "-0.050", "-5e-02"},
		"1200":                    {"1200", "1.2e+3"},
		"12345678901234567890123": {"12345678901234567890123", "12345678901234567890123.0"},
		"15e99":                   {"1.5e100"},
		"":                        {"", "-", ".", "007", "00.5", "0x1f", "1_000", "1e", "1e99999", "1.2.3", "1,00.5", "inf", "--1"},
	} {
		for _, cell := range cells {
			if got, ok := Number(cell, ';'); got != want || ok != (want != "") {
				t.Errorf("%q is spelt %q, want %q", cell, got, want)
			}
		}
	}
}

func TestSpellingKeepsTheValueAndIsSettled(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cell := rapid.StringMatching(`[+-]?(0|[1-9][0-9]{0,40})(\.[0-9]{1,40})?(e[+-]?[0-9]{1,2})?`).Draw(t, "cell")
		spelt, _ := Number(cell, ',')
		want, _ := new(big.Rat).SetString(cell)
		if got, ok := new(big.Rat).SetString(spelt); !ok || got.Cmp(want) != 0 {
			t.Fatalf("%q is spelt %q", cell, spelt)
		}
		if plain, _ := Number(want.FloatString(150), ','); plain != spelt {
			t.Fatalf("%q is spelt %q, but written out it is spelt %q", cell, spelt, plain)
		}
	})
}
