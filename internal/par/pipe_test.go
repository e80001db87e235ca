package par

import (
	"errors"
	"io"
	"testing"
)

func TestAPipeKeepsOrderUpToTheFirstError(t *testing.T) {
	refused := errors.New("refused")
	for _, batch := range []int{0, 1, 7, 100} {
		for _, c := range []struct {
			items, accepted int
			want            error
		}{{0, 9, io.EOF}, {21, 99, io.EOF}, {1000, 9999, io.EOF}, {1000, 30, refused}, {5, 4, refused}} {
			produced, consumed := 0, 0
			err := Pipe(batch, func(item *int) error {
				if produced == c.items {
					return io.EOF
				}
				*item = produced
				produced++
				return nil
			}, func(item *int) error {
				if *item != consumed || batch == 0 && produced != consumed+1 {
					t.Fatalf("in batches of %d, item %d came as number %d", batch, *item, consumed)
				}
				if consumed == c.accepted {
					return refused
				}
				consumed++
				return nil
			})
			if err != c.want || consumed != min(c.items, c.accepted) || produced > consumed+3*batch+1 {
				t.Errorf("in batches of %d, %+v: produced %d, consumed %d, %v", batch, c, produced, consumed, err)
			}
		}
	}
}
