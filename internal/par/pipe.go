package par

// Pipe fills items with produce, and gives each in turn to consume, until either returns an error, which it
// returns. Produce runs in another goroutine, in batches of so many items, and may get a few batches ahead.
// With a batch of 0 each item is consumed before the next is produced, as suits a source that may have to wait.
//
// Items are used again, so that produce can refill their slices. Neither function runs once Pipe has returned.
func Pipe[T any](batch int, produce, consume func(*T) error) error {
	if batch == 0 {
		return alternate(produce, consume)
	}
	const batches = 3 // one for each side, and one to even out their pace
	empty, full := make(chan []T, batches), make(chan []T, batches)
	for range batches {
		empty <- make([]T, batch)
	}
	var last error // of produce
	go func() {
		defer close(full)
		for items := range empty {
			for i := range items {
				last = produce(&items[i])
				if last != nil {
					full <- items[:i]
					return
				}
			}
			full <- items
		}
	}()
	for items := range full {
		for i := range items {
			if err := consume(&items[i]); err != nil {
				close(empty)
				for range full {
				}
				return err
			}
		}
		empty <- items
	}
	return last
}

func alternate[T any](produce, consume func(*T) error) error {
	for item := new(T); ; {
		if err := produce(item); err != nil {
			return err
		}
		if err := consume(item); err != nil {
			return err
		}
	}
}

// Rows returns a batch for [Pipe] of rows with so many cells: enough to be worth handing over, and little to hold.
func Rows(cells int) int {
	const mostRows, mostCells = 512, 1 << 14
	return max(min(mostRows, mostCells/max(cells, 1)), 1)
}
