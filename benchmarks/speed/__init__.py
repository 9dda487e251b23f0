"""Times the product as users meet it: whole commands, the API, the documented SQL and the daemon."""
