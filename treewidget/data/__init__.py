"""From a table as people bring it to encoded columns, a schema and notes."""
