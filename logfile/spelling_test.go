package logfile

import "testing"

func TestAModelsSpellingIsExpected(t *testing.T) {
	known := map[string][]string{"key": {"a"}, "lamp": {"on", "off"}, "alarm": {"True", "False"}}
	r := open(t, "key,lamp,alarm\nA,ON,TRUE\nb,Off,false\n", Options{})
	r.Expect(func(column string) []string { return known[column] })
	wantSteps(t, r, "2  >A|ON|True", "3  >b|Off|False")
	wantNotes(t, r, `log.csv:2: "ON" in column "lamp" is read as a new symbol, and not as the model's "on"`)
}

func TestMarksBetweenThousands(t *testing.T) {
	wantSteps(t, open(t, "a,b\n\"-1,234,567.50\",1'234.5\n", Options{}), "2  >-1234567.5|1234.5")
	wantSteps(t, open(t, "a;b\n1.234,5;12\u00a0345,0\n", Options{}), "2  >1234.5|12345")
	wantSteps(t, open(t, "a;b;c\n192.168.100.200;1,234,567;1,23.5\n", Options{}), "2  >192.168.100.200|1234567|1,23.5")
}
