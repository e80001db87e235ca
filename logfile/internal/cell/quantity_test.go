package cell

import "testing"

func FuzzUndress(f *testing.F) {
	for _, seed := range []string{"($1,234.50)", "−3,5 °C", "1 234 kW", "$ -"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		q, ok := Undress(text)
		if again, _ := Undress(q.Digits); ok && (again.Digits != q.Digits || again.Unit != "") {
			t.Errorf("%q is %+v, whose digits are %+v", text, q, again)
		}
	})
}
