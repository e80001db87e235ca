package examples

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"
)

// A shop writes a text log of its orders, several of which are open at once.
type shop struct {
	day, orders int
	faulty      bool
}

var (
	usualShop  = shop{day: 2, orders: 150}
	faultyShop = shop{day: 3, orders: 30, faulty: true}
)

// messages returns those of one order, with their levels.
func (s shop) messages(rng *rand.Rand, n int) []string {
	order := fmt.Sprintf("order %d", 1000*s.day+n)
	customer := fmt.Sprintf("c%05x", rng.IntN(1<<20))
	placed := fmt.Sprintf("INFO  %s placed by %s", order, customer)
	paid := fmt.Sprintf("INFO  payment of %d.90 received for %s", 5+rng.IntN(200), order)
	shipped := fmt.Sprintf("INFO  %s shipped to %s", order, customer)
	switch {
	case s.faulty && n == 10:
		return []string{placed, shipped}
	case s.faulty && n == 20:
		return []string{placed, paid, "ERROR no label for " + order + "\n\tat shop.Labels.print(Labels.java:41)\n\tat shop.Orders.ship(Orders.java:87)", shipped}
	case rng.IntN(5) == 0:
		return []string{placed, "WARN  card declined for " + order, "INFO  " + order + " cancelled"}
	}
	return []string{placed, paid, shipped}
}

func (s shop) log() (log []byte) {
	rng, at := rand.New(rand.NewPCG(uint64(s.day), 0)), time.Date(2026, 3, s.day, 9, 0, 0, 0, time.UTC)
	var open [][]string
	for n := 0; n < s.orders || len(open) > 0; {
		if n < s.orders && len(open) < 3 {
			open = append(open, s.messages(rng, n))
			n++
		}
		i := rng.IntN(len(open))
		at = at.Add(time.Duration(rng.IntN(20_000)) * time.Millisecond)
		log = fmt.Appendf(log, "%s [worker-%d] %s\n", at.Format("2006-01-02 15:04:05,000"), 1+rng.IntN(4), open[i][0])
		open[i] = open[i][1:]
		if len(open[i]) == 0 {
			open = slices.Delete(open, i, i+1)
		}
	}
	return log
}
