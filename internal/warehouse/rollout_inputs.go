package warehouse

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/shipping"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// rolloutInputs are the stored tables that the fingerprints of sources rest on.
var rolloutInputs = sync.OnceValue(func() []string {
	mentioned := schema.Mentioned(shipping.FactsSQL + " rollout_sources")
	return slices.DeleteFunc(storedTables(), func(name string) bool { return !mentioned[name] })
})

// inputsDigest changes whenever a source's fingerprint may have, and costs far less than those.
func (l *Lease) inputsDigest(ctx context.Context, delivery config.Delivery) (string, error) {
	stamps, err := l.Stamps(ctx, rolloutInputs())
	if err != nil {
		return "", err
	}
	conventions, err := First[string](ctx, l, "SELECT (settings_merged_by_commit(), settings_merged_labels())::VARCHAR")
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%d %q %q %#v", shipping.Version, stamps, conventions, delivery.Sources))), err
}

// markRolloutsCurrent stamps what the transaction has written so far, so that only a later write makes the mark void.
func (l *Lease) markRolloutsCurrent(ctx context.Context, delivery config.Delivery) error {
	if err := l.renewStamps(ctx); err != nil {
		return err
	}
	digest, err := l.inputsDigest(ctx, delivery)
	if err != nil {
		return err
	}
	_, err = l.Exec(ctx, "UPDATE hubtally_stamps SET checked_under = $1 WHERE relation = 'rollouts' AND checked_under IS DISTINCT FROM $1", digest)
	return err
}

// staleSinceMarked is staleSources for a reader, who takes a sync's word while nothing has changed since.
func (l *Lease) staleSinceMarked(ctx context.Context, delivery config.Delivery) ([]shipping.Source, error) {
	digest, err := l.inputsDigest(ctx, delivery)
	if err != nil {
		return nil, err
	}
	marked, err := First[string](ctx, l, "SELECT checked_under FROM hubtally_stamps WHERE relation = 'rollouts'")
	if err != nil || marked == digest {
		return nil, err
	}
	return l.staleSources(ctx, delivery)
}
