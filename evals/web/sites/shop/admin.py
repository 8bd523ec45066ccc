from django.contrib import admin

from shop.models import Customer, Order

admin.site.register(Customer)


@admin.register(Order)
class OrderAdmin(admin.ModelAdmin):
    list_display = ("reference", "customer", "due", "quantity", "shipped")
    list_filter = ("shipped", "gift")
    search_fields = ("reference", "customer__name")
    actions = ("ship",)

    @admin.action(description="Mark as shipped")
    def ship(self, request, orders):
        self.message_user(request, f"{orders.update(shipped=True)} orders were marked as shipped.")
