from django.db import models


class Customer(models.Model):
    name = models.CharField(max_length=80)

    def __str__(self):
        return self.name


class Order(models.Model):
    reference = models.CharField(max_length=20)
    customer = models.ForeignKey(Customer, models.CASCADE)
    due = models.DateField()
    quantity = models.PositiveIntegerField(default=1)
    notes = models.TextField(blank=True)
    gift = models.BooleanField(default=False)
    shipped = models.BooleanField(default=False)

    def __str__(self):
        return self.reference
