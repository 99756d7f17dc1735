package mirror

import "github.com/hubtally/hubtally/internal/fakehub/world"

func expectFiles(ts tables, w *world.World) {
	for _, r := range w.Repositories {
		for _, it := range r.Pulls {
			ts.add("file_listings", row{"pull_request_id": it.ID})
			for _, f := range it.Files()[:min(it.ChangedFiles, 3000)] {
				ts.add("pull_request_files", row{
					"pull_request_id": it.ID, "path": f.Path, "change_type": f.ChangeType, "additions": f.Additions, "deletions": f.Deletions,
				})
			}
		}
	}
}

// excuseFiles expects no files unless a target asks for them.
func (g *rig) excuseFiles(wanted tables) {
	g.t.Helper()
	if len(g.query("SELECT name FROM targets WHERE list_contains(with_streams || only_streams, 'files')")) == 0 {
		empty("pull_request_files", "file_listings")(wanted)
	}
}
