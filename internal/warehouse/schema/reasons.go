package schema

// OffReason is the reason in unsynced_streams for a stream that is off by default.
func OffReason(stream string) string { return "off until `hubtally sync --with " + stream + "`" }
