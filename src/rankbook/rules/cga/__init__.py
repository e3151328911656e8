"""Children's Go certificates, after the Canadian Go Association's rating tournament."""
