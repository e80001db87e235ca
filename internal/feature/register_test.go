package feature

import (
	"strconv"
	"testing"
)

func TestARegisterKeepsItsLatestKeysAndKnowsThatItLostTheOthers(t *testing.T) {
	d := &Datum{Terms: []Term{{Register: &Register{Sets: []Event{{}}, Keyed: true}}}}
	registers := NewRegisters([]*Term{&d.Terms[0]})
	row := func(key int) *Row { return &Row{Cells: []string{strconv.Itoa(key)}} }
	if got := registers.Read(d, row(0)); got != (Reading{}) {
		t.Errorf("at first: %+v", got)
	}
	for key := range 2*MostKeys + 1 {
		registers.Advance(row(key))
	}
	if oldest, kept := registers.Read(d, row(0)), registers.Read(d, row(MostKeys)); !oldest.Lost || kept != (Reading{Text: strconv.Itoa(MostKeys)}) {
		t.Errorf("the oldest is %+v, and the oldest to be kept %+v", oldest, kept)
	}
}
