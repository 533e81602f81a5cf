package fetch

import (
	"context"
	"errors"
	"net"
	"strings"
	"syscall"
	"time"

	"github.com/agentready/agentready/internal/guest"
)

// outOfFiles reports whether this machine had no descriptor to give. A resolver
// keeps only the words of such an error.
func outOfFiles(err error) bool {
	return errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) || err != nil && strings.Contains(err.Error(), "too many open files")
}

// awaitFiles returns a dial function that waits for a descriptor to come free,
// as one does when another scan ends.
func awaitFiles(dial dialFunc) dialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		for wait := 10 * time.Millisecond; outOfFiles(err) && wait < 3*time.Second; wait += wait / 8 {
			resume := guest.TryOf(ctx).Hold()
			ended := guest.Sleep(ctx, wait)
			if resume(); ended != nil {
				break
			}
			conn, err = dial(ctx, network, address)
		}
		return conn, err
	}
}
