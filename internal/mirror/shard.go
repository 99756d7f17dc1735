package mirror

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// ErrOtherShard means that the warehouse holds another share of the repositories than was asked for.
var ErrOtherShard = usage.Errorf("a warehouse holds one share for good: leave out --shard, or name another file with --db")

// settleShard takes the warehouse's own share, or the requested one if it is new.
func (r *run) settleShard() error {
	err := r.read(func(lease *warehouse.Lease) (err error) {
		_, r.shard, err = lease.Collector(r.ctx)
		return err
	})
	switch wanted := r.request.Shard; {
	case err != nil || wanted == nil || *wanted == r.shard:
		return err
	case r.shard == (config.Shard{}) && len(r.stored.targets) == 0:
		r.shard = *wanted
		return nil
	default:
		return fmt.Errorf("this is shard %s, not %s; %w", cmp.Or(r.shard.String(), "1/1"), cmp.Or(wanted.String(), "1/1"), ErrOtherShard)
	}
}

// owns reports whether a repository falls to this collector. Changing the formula would move repositories between warehouses.
func (r *run) owns(repositoryID string) bool {
	digest := sha256.Sum256([]byte(repositoryID))
	return r.shard.Has(binary.BigEndian.Uint64(digest[:]))
}

// isFirstShard reports whether this collector keeps what belongs to no repository.
func (r *run) isFirstShard() bool { return r.shard.Index <= 1 }

func (r *run) ownsCard(c *card) bool {
	if c.RepositoryID == "" {
		return r.isFirstShard()
	}
	return r.owns(c.RepositoryID)
}

// keepsTeam reports whether this collector stores a team. Every shard needs the bot teams, or its models would take their members for people.
func (r *run) keepsTeam(org, slug string) bool {
	return r.isFirstShard() || slices.ContainsFunc(r.request.Project.Bots.Teams, func(team string) bool {
		return strings.EqualFold(strings.TrimPrefix(team, "@"), org+"/"+slug)
	})
}
