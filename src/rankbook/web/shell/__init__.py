"""What every page shares: access, headers, layout, styles, forms, filters and error pages."""
